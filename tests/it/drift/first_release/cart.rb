class Cart
  def total
    items.sum(&:price)
  rescue TypeError
    zero
  end

  def size
    items.length
  end

  def checkout
    pay do
      receipt
    end
  end

  class << self
    def pay(&block) = block.call(gateway)
  end
end
