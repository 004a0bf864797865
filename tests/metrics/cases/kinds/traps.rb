def a(x) # expect a 4 2
  w = %w[def end class] + %i(if do) + [:end, :if]
  h = { if: 1, end: 2 }; x.class; x.end if x
end
def b(x) = x ? 1 : 2 # expect b 1 2
def c # expect c 6 1
  <<~SQL + <<-'B'
    end if
  SQL
  B
end
=begin
def no
=end
def d(x) # expect d 5 3
  while x do x -= 1 end
  x =~ /end #{x}/ ? ?a : ?{
  x&.y
end
def self.e?(a) # expect e? 7 3
  case a
  when 1, 2 then 1
  when 3 then 2
  else 3
  end
end
__END__
def x
