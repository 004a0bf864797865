fun a(n: Int) = when { n < 0 -> 1; n > 0 -> 2; else -> 3 } // expect a 1 3
fun b(n: Int?): Int = // expect b 2 2
    n ?: 0
fun <T : Comparable<T>> List<T>.c(): T? where T : Any = firstOrNull() // expect c 1 1
fun d(x: Int) = // expect d 3 2
    if (x > 0) "a"
    else "b"
fun e() = try { f() } catch (e: E) { null } // expect e 1 2
class K(val a: Int) {
    fun f() = a // expect K.f 1 1
    override fun toString() = "K(${if (a > 0) "}" else "{"})" // expect K.toString 1 2
    val p: Int get() = if (a > 0) 1 else 0 // expect K.p.get 1 2
    abstract fun g(): Int
    fun h(cb: (Int) -> Unit = {}) = listOf(1) // expect K.h 3 1
        .map { it }
        .first()
    fun `with space`() { } // expect K.with space 1 1
}
fun interface I { fun run(): Int }
fun i(a: Int, b: Int) = a > 0 && // expect i 2 2
    b > 0
fun j(a: Int) = a + // expect j 2 1
    1
fun k(a: Int, b: Int) = a * // expect k 2 1
    b
fun l(a: Int, b: Int) = a > // expect l 2 1
    b
fun m(): () -> Unit = { println() } // expect m 1 1
suspend fun (() -> Unit).n() { } // expect n 1 1
fun o(a: Int) = a shl // expect o 2 1
    2
fun w(a: E) { // expect w 6 3
    when (a) {
        E.A -> f()
        E.B -> g()
    }
}
