import 'package:flutter/material.dart' if (dart.library.io) 'io.dart';

/* outer /* inner */ void hidden() { */
abstract class Cart<T> extends StatelessWidget {
  const Cart({super.key});
  Cart.of(int? size) : size = size ?? 0; // expect Cart.of 1 2
  Cart.empty() : super() { // expect Cart.empty 3 1
    clear();
  }
  factory Cart.parse(String text) => text.isEmpty ? a : b; // expect Cart.parse 1 2
  factory Cart.other() = OtherCart;

  void later(int? Function(int)? step);
  int get total => items.length; // expect Cart.total 1 1
  set total(int value) { cached ??= value; } // expect Cart.total= 1 2
  bool operator ==(Object other) => a && b || c; // expect Cart.operator == 1 3

  @override
  Widget build(BuildContext context) { // expect Cart.build 9 4
    return Column(
      children: [
        if (isOpen) Text('if $name ${a?.b}') else const Spacer(),
        for (final item in items) Tile(item),
        Button(onPressed: () { if (ready) pay(); }),
      ],
    );
  }
}

extension on String {
  bool get isBlank => trim().isEmpty; // expect String.isBlank 1 1
}

extension on ui.Color {
  bool get isDark => red < 9; // expect Color.isDark 1 1
}

extension type Id(int value) {
  Id next() => Id(value + 1); // expect Id.next 1 1
}

mixin Counting {
  Stream<int> count() async* { // expect Counting.count 4 3
    await for (final each in source) { yield each; }
    do { } while (more);
  }
}

Future<Map<String, int>>
    load(Object shape) async { // expect load 14 11
  int twice(int a) => a > 0 ? a * 2 : 0; // expect load.twice 1 2
  if (shape case Circle(:final radius) when radius > 1) return {};
  switch (shape) {
    case 1:
    case 2 || 3 when isLate:
      break;
    case _:
      stop();
  }
  try { run(); } on Late catch (error) { rethrow; } on Lost { } finally { }
  final name = switch (shape) { Circle() => 'a', Square() when big => 'b', _ => 'c' };
  return {};
}
