<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="deno test" tests="5" failures="2" errors="0" time="0.086">
    <testsuite name="./test/bad_test.ts" tests="5" disabled="2" errors="0" failures="2">
        <testcase name="pay" classname="./test/bad_test.ts" time="0.029" line="1" col="6">
            <failure message="1 test step failed">1 test step failed.</failure>
        </testcase>
        <testcase name="waits" classname="./test/bad_test.ts" line="5" col="6">
            <skipped/>
        </testcase>
        <testcase name="later" classname="./test/bad_test.ts" line="6" col="6">
            <skipped/>
        </testcase>
        <testcase name="pay &gt; charges" classname="./test/bad_test.ts" time="0.002" line="2" col="11">
            <failure message="Uncaught Error: card declined">Error: card declined
  await t.step(&quot;charges&quot;, () =&gt; { throw new Error(&quot;card declined&quot;); });
                                        ^
    at file:///home/runner/work/demo/demo/test/bad_test.ts:2:41
    at innerWrapped (ext:cli/40_test.js:300:11)
    at exitSanitizer (ext:cli/40_test.js:201:33)
    at Object.outerWrapped [as fn] (ext:cli/40_test.js:239:28)
    at TestContext.step (ext:cli/40_test.js:855:37)
    at file:///home/runner/work/demo/demo/test/bad_test.ts:2:11</failure>
        </testcase>
        <testcase name="pay &gt; refunds" classname="./test/bad_test.ts" time="0.000" line="3" col="11">
        </testcase>
    </testsuite>
</testsuites>
