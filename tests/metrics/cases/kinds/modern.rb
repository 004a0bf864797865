module Shop
  def self.open = true # expect Shop.open 1 1

  class Cart < Base
    class << self
      def empty? # expect Cart.empty? 3 2
        @items ||= %w[if end {]
      end
    end

    private def total(a, end: 1) # expect Cart.total 16 8
      return 0 unless a.class && a&.end
      text = <<~SQL
        if #{a ? 1 : 2} end
      SQL
      a.each do |x| next if x end
      case a
      when 1, 2 then :if
      else :end
      end
      case a
      in {b:} if b then 1
      end
    rescue Error
      /end/
    end

    def ==(other) = other # expect Cart.== 1 1
  end
end
=begin
def hidden
=end
__END__
def hidden
