<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="rspec" tests="7" skipped="3" failures="0" errors="0" time="0.024575" timestamp="2026-12-25T18:01:59+00:00" hostname="runner">
<properties>
<property name="seed" value="3198"/>
</properties>
<testcase classname="spec.cart_spec" name="Cart starts empty" file="./spec/cart_spec.rb" time="0.004401"></testcase>
<testcase classname="spec.cart_spec" name="Cart adds an item" file="./spec/cart_spec.rb" time="0.000457"></testcase>
<testcase classname="spec.cart_spec" name="Cart sums prices" file="./spec/cart_spec.rb" time="0.000085"></testcase>
<testcase classname="spec.store_spec" name="Store opens" file="./spec/store_spec.rb" time="0.000048"></testcase>
<testcase classname="spec.store_spec" name="Store saves" file="./spec/store_spec.rb" time="0.000010"><skipped/></testcase>
<testcase classname="spec.store_spec" name="Store loads" file="./spec/store_spec.rb" time="0.000057"><skipped/></testcase>
<testcase classname="spec.store_spec" name="Store refunds" file="./spec/store_spec.rb" time="0.017111"><skipped/></testcase>
</testsuite>
