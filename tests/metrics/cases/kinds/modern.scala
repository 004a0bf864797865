package shop

/* outer /* inner */ def hidden = { */
trait Store { def load(id: Int): Option[Int] }

class Cart(items: List[Int]) extends Store {
  def this() = this(Nil) // expect Cart.this 1 1
  @tailrec
  final def `sum up`[A](a: Int)(implicit b: A): Int = // expect Cart.sum up 4 4
    if (a > 0 && b) 1
    else if (c) 2
    else throw Failure(s"if $a ${b.c}")
  def ++(other: Cart) = items.map { case (a, b) => a } // expect Cart.++ 1 1
  def close() { // expect Cart.close 6 4
    def step = inline(a) // expect Cart.close.step 1 1
    try run() catch { case _: Late => wait(); case NonFatal(e) => } finally stop()
    do step while (more)
    new Runnable { def run(): Unit = () } // expect Cart.close.Runnable.run 1 1
  }
}

object Prices:
  def band(price: Int): String = // expect Prices.band 7 4
    price match
      case 0 | 1 => "free"
      case small if small < 10 => "low"
      case _ =>
        "high"
  end band

  // The comment above the next function is no part of the one before it.
  def pairs = // expect Prices.pairs 5 3
    for
      a <- items if a > 0
      b <- others
    yield (a, b)

  def spin(): Unit = // expect Prices.spin 3 4
    while a || b do
      if c then return

  extension (text: String)
    def isBlank = text.trim.isEmpty // expect Prices.String.isBlank 1 1

  given Ordering[Cart] with
    def compare(a: Cart, b: Cart) = 0 // expect Prices.Ordering.compare 1 1

enum Size:
  case Small, Large
  def label = """def fake = // expect Size.label 2 1
    if"""
