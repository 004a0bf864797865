<?xml version="1.0" ?>
<!DOCTYPE coverage SYSTEM "http://cobertura.sourceforge.net/xml/coverage-04.dtd">
<coverage lines-valid="39" lines-covered="22" line-rate="0.5640999999999999" branches-valid="5" branches-covered="2" branch-rate="0.4" timestamp="1798707596491" complexity="0" version="0.1">
  <sources>
    <source>/tmp/ci/till/web</source>
  </sources>
  <packages>
    <package name="main" line-rate="0.5640999999999999" branch-rate="0.4">
      <classes>
        <class name="till.js" filename="src/till.js" line-rate="0.5640999999999999" branch-rate="0.4">
          <methods>
            <method name="pay" hits="1" signature="()V">
              <lines>
                <line number="3" hits="1"/>
              </lines>
            </method>
            <method name="close" hits="1" signature="()V">
              <lines>
                <line number="22" hits="1"/>
              </lines>
            </method>
            <method name="refund" hits="0" signature="()V">
              <lines>
                <line number="38" hits="0"/>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="1" hits="1" branch="false"/>
            <line number="3" hits="1" branch="true" condition-coverage="100% (1/1)"/>
            <line number="4" hits="1" branch="true" condition-coverage="0% (0/1)"/>
            <line number="5" hits="0" branch="false"/>
            <line number="6" hits="0" branch="false"/>
            <line number="7" hits="0" branch="false"/>
            <line number="8" hits="0" branch="false"/>
            <line number="9" hits="0" branch="false"/>
            <line number="10" hits="0" branch="false"/>
            <line number="12" hits="1" branch="false"/>
            <line number="13" hits="1" branch="false"/>
            <line number="14" hits="1" branch="false"/>
            <line number="15" hits="1" branch="false"/>
            <line number="16" hits="1" branch="false"/>
            <line number="17" hits="1" branch="false"/>
            <line number="19" hits="1" branch="false"/>
            <line number="20" hits="1" branch="false"/>
            <line number="21" hits="1" branch="false"/>
            <line number="22" hits="1" branch="true" condition-coverage="100% (1/1)"/>
            <line number="24" hits="1" branch="true" condition-coverage="0% (0/1)"/>
            <line number="25" hits="0" branch="false"/>
            <line number="26" hits="0" branch="false"/>
            <line number="27" hits="1" branch="true" condition-coverage="0% (0/1)"/>
            <line number="28" hits="0" branch="false"/>
            <line number="29" hits="0" branch="false"/>
            <line number="30" hits="0" branch="false"/>
            <line number="31" hits="1" branch="false"/>
            <line number="32" hits="1" branch="false"/>
            <line number="33" hits="1" branch="false"/>
            <line number="34" hits="1" branch="false"/>
            <line number="35" hits="1" branch="false"/>
            <line number="37" hits="1" branch="false"/>
            <line number="38" hits="1" branch="false"/>
            <line number="39" hits="0" branch="false"/>
            <line number="40" hits="0" branch="false"/>
            <line number="41" hits="0" branch="false"/>
            <line number="42" hits="0" branch="false"/>
            <line number="43" hits="0" branch="false"/>
            <line number="44" hits="0" branch="false"/>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>
