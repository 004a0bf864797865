package shop

import a.b.*

/* outer /* inner */ fun hidden() { */
fun interface Check { fun test(a: Int): Boolean }

class Cart
@Inject
constructor(private val items: List<Int> = emptyList()) : Base(), Other by other {
    init { require(a && b) } // expect Cart.init 1 2
    constructor(a: Int) : this(listOf(a)) { } // expect Cart.constructor 1 1
    constructor(a: Long) : this(0)

    var size: Int = 0
        get() = field ?: 0 // expect Cart.size.get 1 2
        private set(value) { field = value } // expect Cart.size.set 1 1
    val List<Int>.half: Int get() = size / 2 // expect Cart.half.get 1 1

    abstract fun later(): Map<Int, List<String?>>
    fun total(): Int = // expect Cart.total 4 2
        items
            .filter { it > 0 || it < -9 }
            .sum()

    fun sign(n: Int) = if (n < 0) // expect Cart.sign 4 2
        "-"
    else
        "+"

    fun name(n: Any) = when (n) { // expect Cart.name 7 7
        1, 2 -> "few ${if (n == 1) "one }" else "two"}"
        is String if n.isEmpty() -> "none"
        in 3..9 ->
            if (a) b()
        else -> n?.toString()
    }

    fun covered(k: Kind) = when (k) { // expect Cart.covered 5 3
        A -> 1
        B -> 2
        C -> 3
    }

    companion object { fun empty() = Cart() } // expect Cart.empty 1 1
}

context(log: Logger)
suspend fun <T : Comparable<T>> (() -> T).`run it`(): T where T : Any { // expect run it 8 4
    do { flow.catch { } } while (again)
    outer@ for (x in xs) continue@outer
    try { } catch (e: E) { }
    val twice = fun(x: Int) = x * 2 // expect run it.twice 1 1
    val raw = $$"""${ "" $${a} """"
    get("/") { }
}

val listener = object : Listener { override fun on() { } } // expect Listener.on 1 1
