@SuppressWarnings({"a", "b"})
public sealed class A<T extends Comparable<? super T>> permits B {
    boolean a() { return new Foo().size() < 3 && new Bar<>().x > 2; } // expect A.a 1 2
    boolean b() { return new int[]{1}.length < n; } // expect A.b 1 1
    int[] c(int... xs)[] { return null; } // expect A.c 1 1
    void record(Record record) { record.x(); var r = record; } // expect A.record 1 1
    record P<T>(T x, int y) implements Q {
        P { if (y < 0) throw new E(); } // expect A.P.P 1 2
        static int sealed(int yield) { return yield; } // expect A.P.sealed 1 1
    }
    String t() { // expect A.t 5 1
        return """
            \""" } // not
            a\\""";
    }
    int sw(Object o) { // expect A.sw 8 5
        return switch (o) {
            case Integer i when i > 0 -> 1;
            case String s -> { yield 2; }
            case P(var x, var y) -> 4;
            default -> 3;
        };
    }
    <K, V extends List<? extends K> & X> Map<K, ?> g(Class<?>[] c, Map<?, ? super K> m) throws A, B { Class<?> k = A.class; return (Map<K, ?>) null; } // expect A.g 1 1
    Runnable r() { // expect A.r 5 1
        return new Runnable() {
            @Override public void run() { if (a) b(); } // expect A.r.Runnable.run 1 2
        };
    }
    enum E { X("a") { int f() { return 1; } }, Y; int f() { return 2; } } // expect A.E.X.f 1 1 // expect A.E.f 1 1
    interface I { default int d() { return 1; } int e(); } // expect A.I.d 1 1
    @interface N { String[] v() default {"a"}; }
    char ch() { return '}'; } // expect A.ch 1 1
    void tw() { try (var a = b()) { c(); } catch (A | B e) { } finally { } } // expect A.tw 1 2
    void an(List<@NonNull ? extends X> l) { List<@A ?> q; } // expect A.an 1 1
}
