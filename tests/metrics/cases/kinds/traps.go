package a
type N interface{ ~int | ~float64; M() func() }
type F func(a int) struct{ x int }
func Map[K comparable, V any, R interface{ *V }](m map[K]V, f func(K) (V, error)) map[K]struct{} { // expect Map 4 2
	for k := range m { f(k) }
	return nil
}
func (s *Set[K, V]) Has(k K) interface{} { return s != nil && true } // expect Set.Has 1 2
func ret() func(int) func() { return nil } // expect ret 1 1
func asm(a int) int
func raw() string { return `}` + "\"{" + string('}') } // expect raw 1 1
func sel(c chan<- int, d <-chan func()) { // expect sel 7 3
	select {
	case c <- 1:
	case <-d:
	default:
	}
}
var h = func(a int) bool { return a > 0 || a < -1 } // expect h 1 2
func lit() { // expect lit 4 3
	for _, x := range []struct{ a int }{{1}} { if x == (T{1}) {} }
	var f func(int) bool; _ = f
}
func (T) noname() [2]int { return [2]int{} } // expect T.noname 1 1
