#if swift(<5.0)
#error("Needs Swift 5 (or later).")
#endif

/* outer /* inner */ func hidden() { */
protocol Store {
    var size: Int { get set }
    func load() async throws -> Int?
}

struct Cart<Item>: View {
    @State private var isOpen = false
    var total: Int { items.count > 0 ? 1 : 0 } // expect Cart.total 1 2
    var name: String {
        get { stored ?? other ?? "none" } // expect Cart.name.get 1 3
        nonmutating set(value) { stored = value } // expect Cart.name.set 1 1
    }
    var size = 0 {
        willSet { log(newValue) } // expect Cart.size.willSet 1 1
        didSet { if size > oldValue { grow() } } // expect Cart.size.didSet 1 2
    }
    lazy var label: Label = { // expect Cart.label 4 2
        let make = { Label() }
        return cached ?? make()
    }()
    subscript(index: Int) -> Item { items[index] } // expect Cart.subscript 1 1

    init?(_ text: String?) { // expect Cart.init 3 3
        guard let text, !text.isEmpty else { return nil }
    }

    @MainActor
    var body: some View { // expect Cart.body 6 2
        VStack {
            ForEach(items) { item in Text("\(item.name) if") }
            if isOpen { Button("Pay") { pay() } }
        }
    }

    static func `default`(_ protocol: String) -> Self { Self() } // expect Cart.default 1 1
    static func == (a: Cart, b: Cart) -> Bool { a.x && b.x || a.y } // expect Cart.== 1 3

    final class Line {
        deinit { close() } // expect Cart.Line.deinit 1 1
    }
}

extension Cart.Line where Item: Equatable {
    func kind(_ value: Int??) -> Int { // expect Cart.Line.kind 10 5
        switch value {
        case .a, .b: return 1
        #if os(iOS) || os(tvOS)
        case .c: break
        #endif
        case let x where x > 1: fallthrough
        @unknown default: return try? x?.y as? Int
        }
    }
}

func walk() async { // expect walk 8 7
    func step() { repeat { } while more } // expect walk.step 1 2
    for item in items where item.isNew { continue }
    while let next = queue.pop() { }
    do { try run() } catch Failure.late where patient { } catch { }
    let text = #"if \#(a) "quoted" && "#
    defer { close() }
}
