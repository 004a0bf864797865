type F = new (a: { b: string }) => { c(): void };
interface I { m(a?: number): void; (x: 1): 2 }
declare function dec(a: number): void;
export function ov(a: string): void;
export function ov(a: any, b = {}, c?: () => void) { return a as T extends U ? 1 : 2; } // expect ov 1 1
abstract class K<in out T> {
  abstract z(): void;
  private static async *gen<const T,>(this: K<T>): AsyncGenerator<{ a: 1 }> { yield a?.b; } // expect K.gen 1 1
  get x(): number { return this.#y ?? 0; } // expect K.x 1 2
  h = async <T,>(e: T): Promise<void> => { if (e) f(); }; // expect K.h 1 2
  @Dec({ a: 1 }) m(@Inject() a: A) { } // expect K.m 1 1
  accessor v = 1;
  static { init(); }
}
function isA(x: unknown): x is { a: 1 } { return /[/{]/.test(`${x}}`) || a / b / c > 1; } // expect isA 1 2
export default function <T>(a: T) { using r = f(); return a satisfies T; } // expect default 1 1
export type * from './a';
import j from './a.json' with { type: 'json' };
let v: import('a').B<string>[] = [];
function last(a: Array<typeof import('x')>) { return <T>a; } // expect last 1 1
