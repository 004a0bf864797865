<html>it's {
<?php
function a(?int $x, int|null $y = null): ?string { return $x?->y ?? 'a'; } // expect a 1 2
function b($x) { // expect b 5 1
  return <<<E
  } {$x} if
  E;
}
function c($x) { return match($x) { 1, 2 => 'a', 3 => 'b', default => 'c' }; } // expect c 1 3
#[Attr(1)]
function d($x) { if ($x): ?> } <?php elseif ($y): foreach ($a as $b): endforeach; endif; } // expect d 1 4
enum E: string { case A = 'a'; public function list(): array { return []; } } // expect E::list 1 1
