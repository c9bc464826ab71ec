<?xml version="1.0" encoding="UTF-8"?>
<coverage generated="1798611248289" clover="3.2.0">
  <project timestamp="1798611248289" name="All files">
    <metrics statements="36" coveredstatements="22" conditionals="30" coveredconditionals="15" methods="4" coveredmethods="4" elements="70" coveredelements="41" complexity="0" loc="36" ncloc="36" packages="3" files="4" classes="4"/>
    <package name="demo">
      <metrics statements="4" coveredstatements="3" conditionals="2" coveredconditionals="1" methods="1" coveredmethods="1"/>
      <file name="index.js" path="/home/runner/work/demo/demo/index.js">
        <metrics statements="4" coveredstatements="3" conditionals="2" coveredconditionals="1" methods="1" coveredmethods="1"/>
        <line num="1" count="1" type="stmt"/>
        <line num="2" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="3" count="0" type="stmt"/>
        <line num="5" count="1" type="stmt"/>
      </file>
    </package>
    <package name="demo.src">
      <metrics statements="28" coveredstatements="16" conditionals="26" coveredconditionals="13" methods="2" coveredmethods="2"/>
      <file name="names.js" path="/home/runner/work/demo/demo/src/names.js">
        <metrics statements="26" coveredstatements="14" conditionals="24" coveredconditionals="12" methods="1" coveredmethods="1"/>
        <line num="1" count="1" type="stmt"/>
        <line num="2" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="3" count="0" type="stmt"/>
        <line num="4" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="5" count="0" type="stmt"/>
        <line num="6" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="7" count="0" type="stmt"/>
        <line num="8" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="9" count="0" type="stmt"/>
        <line num="10" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="11" count="0" type="stmt"/>
        <line num="12" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="13" count="0" type="stmt"/>
        <line num="14" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="15" count="0" type="stmt"/>
        <line num="16" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="17" count="0" type="stmt"/>
        <line num="18" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="19" count="0" type="stmt"/>
        <line num="20" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="21" count="0" type="stmt"/>
        <line num="22" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="23" count="0" type="stmt"/>
        <line num="24" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="25" count="0" type="stmt"/>
        <line num="26" count="1" type="stmt"/>
      </file>
      <file name="sign.js" path="/home/runner/work/demo/demo/src/sign.js">
        <metrics statements="2" coveredstatements="2" conditionals="2" coveredconditionals="1" methods="1" coveredmethods="1"/>
        <line num="1" count="1" type="stmt"/>
        <line num="2" count="1" type="cond" truecount="1" falsecount="1"/>
      </file>
    </package>
    <package name="demo.src.billing.international">
      <metrics statements="4" coveredstatements="3" conditionals="2" coveredconditionals="1" methods="1" coveredmethods="1"/>
      <file name="ratesOfCurrencyConversion.js" path="/home/runner/work/demo/demo/src/billing/international/ratesOfCurrencyConversion.js">
        <metrics statements="4" coveredstatements="3" conditionals="2" coveredconditionals="1" methods="1" coveredmethods="1"/>
        <line num="1" count="1" type="stmt"/>
        <line num="2" count="1" type="cond" truecount="1" falsecount="1"/>
        <line num="3" count="1" type="stmt"/>
        <line num="6" count="0" type="stmt"/>
      </file>
    </package>
  </project>
</coverage>
