<testsuites id="" name="" tests="4" failures="0" skipped="2" errors="0" time="45.05321000000001">
<testsuite name="calc.spec.js" timestamp="2026-12-25T19:23:39.699Z" hostname="" tests="2" failures="0" skipped="0" time="0.069" errors="0">
<testcase name="adds" classname="calc.spec.js" time="0.068">
</testcase>
<testcase name="adds zero" classname="calc.spec.js" time="0.001">
</testcase>
</testsuite>
<testsuite name="slow.spec.js" timestamp="2026-12-25T19:23:39.699Z" hostname="" tests="2" failures="0" skipped="2" time="0" errors="0">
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