module Calc
  def self.add(a, b)
    a + b
  end

  def self.clamp(n, top)
    return top if n > top

    n
  end
end
