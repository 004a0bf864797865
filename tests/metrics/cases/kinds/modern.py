type Pair[T] = tuple[T, T]


@route("/" if DEBUG else "/x")
def generic[T: (int, str) = int](a: T = 1 if b else 2) -> T:  # expect generic 5 3
    text = f"{"}" if a else f"{a!r:>{width}}"} {{if}} {
        a or 1  # it's a comment
    }"
    return t"{a}" rf"\{a}" f"\N{BULLET}"


class Cart:
    def total(self):  # expect Cart.total 15 13
        """Not { code."""
        assert self and self.items
        for a in [b for c in self if c for b in c]:
            while a: a -= 1
            else: pass
        else:
            match = lambda x: x if x else 0
        try:
            pass
        except A, B:
            pass
        else:
            case = {a: \
                1 or 2}

    def documented(self):  # expect Cart.documented 4 1
        """Only this.

        """
    # A comment that belongs to nobody.

    async def one(self): return 1  # expect Cart.one 1 1

    def route(self, command):  # expect Cart.route 8 3
        match command:
            case [a, *b] if a: pass
            case None:
                def inner():  # expect Cart.route.inner 2 1
                    pass
            case other:
                pass
