@Deprecated(since = "1", forRemoval = true)
public sealed class Modern<T extends Comparable<? super T>> permits A, B {
    @interface Tag { String[] value() default {"a"}; int size() default 1; }
    private final Runnable task = new Runnable() {
        @Override
        public void run() { } // expect Modern.task.Runnable.run 1 1
    };
    int[] sizes = new int[] {1, 2}, more = {3};

    enum Step {
        FIRST(1) { int next() { return 2; } }, // expect Modern.Step.FIRST.next 1 1
        LAST(2);
        Step(int n) { } // expect Modern.Step.Step 1 1
        int next() { return 0; } // expect Modern.Step.next 1 1
    }

    record Range<N>(int low, int high) implements Span {
        Range { if (low > high) throw new Error(); } // expect Modern.Range.Range 1 2
    }

    interface Shape { default int sides() { return 0; } int area(); } // expect Modern.Shape.sides 1 1

    @SuppressWarnings({"a", "b"})
    public static <K, V extends List<?>> Map<K, @Nullable ? extends V>
    index(Class<?>[] types) throws IOException, Other { // expect Modern.index 9 7
        var record = String.class;
        return switch (types) {
            case Range(int low, int high) when low > 0 -> 1;
            case A, B -> { yield a < b ? 1 : 2; }
            case null, default -> items.stream().filter(x -> x && y).map(Foo::new);
        };

    }

    void nested() { // expect Modern.nested 8 2
        class Local { int one() { return 1; } } // expect Modern.nested.Local.one 1 1
        run(new Outer<int[]>(new Inner() { void a() { } }) { // expect Modern.nested.Inner.a 1 1
            void b() { run(new Deep() { void c() { } }); } // expect Modern.nested.Outer.b 1 1 // expect Modern.nested.Outer.b.Deep.c 1 1
        });
        try (var in = open()) { } catch (A | B e) { } finally { }
        char quote = '"'; String text = """
            \""" { """; }

    int record(int $x)[] { return new Foo().size() < 3; } // expect Modern.record 1 1
    void größe$() { } // expect Modern.größe$ 1 1
}
