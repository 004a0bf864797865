namespace X;
public record struct P(int A) { public int Twice() => A * 2; } // expect P.Twice 1 1
class M(int limit, string? name) : B(limit) {
    int? F(List<int?> xs, int?[] ys) { string? s = null; var t = xs as List<int?>; return s?.Length; } // expect M.F 1 1
    int G(int? a) => a ?? 0; // expect M.G 1 2
    public int Size => limit > 0 ? 1 : 2; // expect M.Size 1 2
    async Task H() { await foreach (var x in y) { } foreach (var (a, b) in z) { } } // expect M.H 1 3
    T W<T>() where T : class?, new() { return default; } // expect M.W 1 1
    string S() => $"{(a ? 1 : 2)} {{ " + @"c:\" + """ } """; // expect M.S 1 2
    int Sw(int a) => a switch { 1 => 1, > 2 and < 5 => 2, _ => 3 }; // expect M.Sw 1 3
    int Split(int a) { // expect M.Split 10 2
#if X
        if (a > 0) {
#else
        if (a < 0) {
#endif
            a++;
        }
        return a;
    }
    int Dead(int a) { // expect M.Dead 6 1
#if false
        while (a) {
#endif
        return a;
    }
    int[] C() { int[] x = [1, .. y]; return x is [1, ..] ? x : []; } // expect M.C 1 2
}
