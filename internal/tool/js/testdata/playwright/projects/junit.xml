<testsuites id="" name="" tests="10" failures="0" skipped="2" errors="0" time="17.176081">
<testsuite name="calc.spec.js" timestamp="2026-12-25T19:19:33.013Z" hostname="chromium" tests="2" failures="0" skipped="0" time="0.031" errors="0">
<testcase name="adds" classname="calc.spec.js" time="0.03">
</testcase>
<testcase name="adds zero" classname="calc.spec.js" time="0.001">
</testcase>
</testsuite>
<testsuite name="cart.spec.js" timestamp="2026-12-25T19:19:33.013Z" hostname="chromium" tests="3" failures="0" skipped="1" time="0.311" errors="0">
<testcase name="cart › totals (in cents)" classname="cart.spec.js" time="0.031">
<system-out>
<![CDATA[  3 passed (1s)
]]>
</system-out>
</testcase>
<testcase name="cart › saves" classname="cart.spec.js">
<properties>
<property name="skip" value="DATABASE_URL is not set">
</property>
</properties>
<skipped>
</skipped>
</testcase>
<testcase name="cart › rounds" classname="cart.spec.js" time="0.174">
<properties>
<property name="fail" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/cart-cart-rounds-chromium/error-context.md]]
]]>
</system-out>
</testcase>
</testsuite>
<testsuite name="calc.spec.js" timestamp="2026-12-25T19:19:33.013Z" hostname="Mobile Safari" tests="2" failures="0" skipped="0" time="0.075" errors="0">
<testcase name="adds" classname="calc.spec.js" time="0.034">
</testcase>
<testcase name="adds zero" classname="calc.spec.js" time="0.041">
</testcase>
</testsuite>
<testsuite name="cart.spec.js" timestamp="2026-12-25T19:19:33.013Z" hostname="Mobile Safari" tests="3" failures="0" skipped="1" time="0.244" errors="0">
<testcase name="cart › totals (in cents)" classname="cart.spec.js" time="0.032">
<system-out>
<![CDATA[  3 passed (1s)
]]>
</system-out>
</testcase>
<testcase name="cart › saves" classname="cart.spec.js">
<properties>
<property name="skip" value="DATABASE_URL is not set">
</property>
</properties>
<skipped>
</skipped>
</testcase>
<testcase name="cart › rounds" classname="cart.spec.js" time="0.106">
<properties>
<property name="fail" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/cart-cart-rounds-Mobile-Safari/error-context.md]]
]]>
</system-out>
</testcase>
</testsuite>
</testsuites>