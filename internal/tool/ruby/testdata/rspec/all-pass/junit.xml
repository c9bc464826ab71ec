<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="rspec" tests="4" skipped="0" failures="0" errors="0" time="0.005739" timestamp="2026-12-25T18:01:59+00:00" hostname="runner">
<properties>
<property name="seed" value="7"/>
</properties>
<testcase classname="spec.store_spec" name="Store opens" file="./spec/store_spec.rb" time="0.000529"></testcase>
<testcase classname="spec.cart_spec" name="Cart sums prices" file="./spec/cart_spec.rb" time="0.002156"></testcase>
<testcase classname="spec.cart_spec" name="Cart adds an item" file="./spec/cart_spec.rb" time="0.000060"></testcase>
<testcase classname="spec.cart_spec" name="Cart starts empty" file="./spec/cart_spec.rb" time="0.001612"></testcase>
</testsuite>
