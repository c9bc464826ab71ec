<testsuites id="" name="" tests="4" failures="0" skipped="2" errors="0" time="9.851038">
<testsuite name="calc.spec.js" timestamp="2026-12-25T19:22:15.033Z" hostname="" tests="2" failures="0" skipped="0" time="0.099" errors="0">
<testcase name="adds" classname="calc.spec.js" time="0.06">
</testcase>
<testcase name="adds zero" classname="calc.spec.js" time="0.039">
</testcase>
</testsuite>
<testsuite name="slow.spec.js" timestamp="2026-12-25T19:22:15.033Z" hostname="" tests="2" failures="0" skipped="2" time="2.043" errors="0">
<testcase name="hangs" classname="slow.spec.js">
<skipped>
</skipped>
</testcase>
<testcase name="later" classname="slow.spec.js">
<skipped>
</skipped>
</testcase>
</testsuite>
</testsuites>