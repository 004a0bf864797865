class A:
    class B:
        class C:
            async def m(self, a):  # expect A.B.C.m 2 3
                return [x async for x in a if x]
def f(a):  # expect f 8 3
    match a:
        case [1, *_] | {"a": 1}:
            pass
        case P(x=1) if a:
            pass
        case other:
            pass
def g(match, case):  # expect g 3 1
    match = case
    match(case)
def h[T: (int, str) = int](a: T) -> T:  # expect h 2 2
    return f"{a["k"] if a else f'{a!r:>{w}}'} # no"
type X[T] = list[T]
def i(a):  # expect i 6 3
    exec "a" in b
    print >>f, `a`, 0777L, ur'x'
    if a <> 1: raise E, "x"
    try: pass
    except A, e: pass
def j():  # expect j 7 3
    try:
        pass
    except A, B:
        pass
    else:
        return t"{a}"
@dec(lambda a: a or 1)
def k(  # expect k 4 1
    a=1 if b else 2,
):
    """GENERATED CODE"""
def l(): return 1; pass  # expect l 1 1
def m(a):  # expect m 6 2
    x = """
def no():
"""
    return a if x else \
1
