<?xml version="1.0" encoding="UTF-8"?>
<coverage generated="1798707602165" clover="3.2.0">
  <project timestamp="1798707602165" name="All files">
    <metrics statements="11" coveredstatements="6" conditionals="6" coveredconditionals="2" methods="3" coveredmethods="2" elements="20" coveredelements="10" complexity="0" loc="11" ncloc="11" packages="1" files="1" classes="1"/>
    <file name="till.js" path="/tmp/ci/till/web/src/till.js">
      <metrics statements="11" coveredstatements="6" conditionals="6" coveredconditionals="2" methods="3" coveredmethods="2"/>
      <line num="4" count="1" type="cond" truecount="1" falsecount="1"/>
      <line num="5" count="0" type="stmt"/>
      <line num="12" count="1" type="stmt"/>
      <line num="16" count="1" type="stmt"/>
      <line num="27" count="1" type="cond" truecount="1" falsecount="1"/>
      <line num="28" count="0" type="stmt"/>
      <line num="32" count="1" type="stmt"/>
      <line num="34" count="1" type="stmt"/>
      <line num="40" count="0" type="cond" truecount="0" falsecount="2"/>
      <line num="41" count="0" type="stmt"/>
      <line num="43" count="0" type="stmt"/>
    </file>
  </project>
</coverage>
