namespace Shop;

public record Line(int Cost) { public int Twice => Cost > 0 ? 2 : 0; } // expect Line.Twice 1 2

public class Cart<T>(int limit) : Base(limit) where T : class?
{
    #region Size
    public int Plain { get; init; } = 1;
    public int Size { get => _size ?? 0; set { _size = value; } } // expect Cart.Size.get 1 2 // expect Cart.Size.set 1 1
    #endregion
    public T? this[int i] => default; // expect Cart.this 1 1
    public static Cart<T> operator +(Cart<T> a, int? b) => a; // expect Cart.operator + 1 1
    ~Cart() { } // expect Cart.~Cart 1 1

    [Obsolete("no")]
    public async Task<(int, string?)> Total(int[]? xs) // expect Cart.Total 12 9
    {
        int Local(int a) => a; // expect Cart.Total.Local 1 1
        await foreach (var x in xs) { }
        switch (xs) { case [1, ..]: case null: break; default: break; }
        var s = $"{(xs is null ? "}" : "")} {{" + @"""{" + """ if { """;
        var t = xs?.Length switch { > 1 and < 5 => 1, 0 => 2, _ => 3 };
        try { } catch (E) when (s != null) { } finally { }
        return (1, null);


    }

    int Split(int a) // expect Cart.Split 11 2
    {
#if NET8_0
        if (a > 0) {
#else
        if (a > 1) {
#endif
            a++;
        }
        return a;
    }

#if SPANS
    int Head(Span<int> a) // expect Cart.Head 7 1
#else
    int Head(int[] a)
#endif
    {
        return 0;
    }

#if A
    int Twice() => 1; // expect Cart.Twice 1 1
#else
    int Twice() => 2; // expect Cart.Twice 1 1
#endif
}
