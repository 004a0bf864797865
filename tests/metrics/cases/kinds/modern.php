<p>It's { here</p>
<?php
namespace Shop;

interface Shape { public function area(): ?int; }
enum Kind: int { case A = 1; case B = 2; public function label(): string { return 'a'; } } // expect Kind::label 1 1

final class Cart {
    public int $size { get => $this->a ?? 0; } // expect Cart::$size::get 1 2

    #[Route('/')]
    public static function &total(?int $a = null): ?static { // expect Cart::total 12 9
        $text = <<<TEXT
            if { {$a}
            TEXT;
        IF ($a AND $b): ELSEIF ($a?->b): ENDIF;
        foreach ($a as $b) { switch ($b) { case 1: case 2; break 2; default: } }
        $twice = function ($x) use ($a) { return $x ?: 0; }; // expect Cart::total::$twice 1 2
        $half = fn($x) => $x or 1;
        return match ($a) { 1, 2 => 'a', default => 'b' };


    }
}
function page() { ?> <b>}</b> <?php } // expect page 1 1
