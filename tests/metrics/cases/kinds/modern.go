package cart

type Visit func(a int) bool
type Store interface{ Get(func()) }

var handlers = map[string]func(int) error{
	"add": func(n int) error { return nil }, // expect <literal> 1 1
}
var hook func() = func() {} // expect hook 1 1

func external(a int) int

func (c *Cart[K, V]) Total(all bool) (sum int, err error) { // expect Cart.Total 22 8
	for _, n := range []int{1, 2} {
		sum += n
	}
	for _, t := range []struct{ a int }{{1}} {
		defer func() { // expect Cart.Total.<defer> 3 1
			recover()
		}()
	}
	if ok := func() bool { return all }(); ok && all { // expect Cart.Total.ok 1 1
	} else if c.items[0].ok {
	}
	switch v := c.x.(type) {
	case int, uint:
	default:
	}
	select {
	case <-c.done:
	}
	sort.Slice(c.items, func(i, j int) bool { return i < j }) // expect Cart.Total.<Slice callback> 1 1
	return
}

func (Cart) Kind() interface{} { return `{ if` } // expect Cart.Kind 1 1

func Adder() func(int) <-chan struct{} { // expect Adder 3 1
	return func(n int) <-chan struct{} { return nil } // expect Adder.<anonymous> 1 1
}
