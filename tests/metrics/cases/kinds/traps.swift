actor Feed {
    func refresh() async { // expect Feed.refresh 6 4
        if await source.isEmpty {
            load()
        } else if let page = try? await source.page { show(page) }
        while await source.hasMore { load() }
    }

    func check() { // expect Feed.check 5 1
        compare { value } is: { "text" }
        cast(action, to: (() throws -> Int).self)
        let text = "func fake() { \("nested \("}")") {"
    }

    #warning("Split this (soon).")
    #if DEBUG
    func log() { print(1) } // expect Feed.log 1 1
    #elseif false
    #else
    func log() { } // expect Feed.log 1 1
    #endif
    #if false
    func never() { if a { } }
    #endif

    @Test func `keeps the row`() { } // expect Feed.keeps the row 1 1
}

extension Array<Int> {
    var sum: Int { reduce(0, +) } // expect Array.sum 1 1
}
