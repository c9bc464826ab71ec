<testsuites id="" name="" tests="2" failures="0" skipped="0" errors="0" time="7.846516999999999">
<testsuite name="calc.spec.js" timestamp="2026-12-25T19:22:44.107Z" hostname="" tests="2" failures="0" skipped="0" time="0.08" errors="0">
<testcase name="adds" classname="calc.spec.js" time="0.057">
</testcase>
<testcase name="adds zero" classname="calc.spec.js" time="0.023">
</testcase>
</testsuite>
</testsuites>