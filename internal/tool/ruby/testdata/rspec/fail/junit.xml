<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="rspec" tests="5" skipped="0" failures="1" errors="0" time="0.026073" timestamp="2026-12-25T18:01:59+00:00" hostname="runner">
<properties>
<property name="seed" value="62230"/>
</properties>
<testcase classname="spec.cart_spec" name="Cart starts empty" file="./spec/cart_spec.rb" time="0.002614"></testcase>
<testcase classname="spec.cart_spec" name="Cart adds an item" file="./spec/cart_spec.rb" time="0.000271"></testcase>
<testcase classname="spec.cart_spec" name="Cart sums prices" file="./spec/cart_spec.rb" time="0.000060"></testcase>
<testcase classname="spec.store_spec" name="Store opens" file="./spec/store_spec.rb" time="0.000041"></testcase>
<testcase classname="spec.store_spec" name="Store rounds" file="./spec/store_spec.rb" time="0.021639"><failure message="
expected: 2
     got: 1

(compared using ==)
" type="RSpec::Expectations::ExpectationNotMetError">Failure/Error: expect(1.5.floor).to eq(2)

  expected: 2
       got: 1

  (compared using ==)
./spec/store_spec.rb:4:in `block (2 levels) in &lt;top (required)&gt;&apos;</failure></testcase>
</testsuite>
