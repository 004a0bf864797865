<?xml version="1.0" ?>
<!DOCTYPE coverage SYSTEM "http://cobertura.sourceforge.net/xml/coverage-04.dtd">
<coverage lines-valid="14" lines-covered="9" line-rate="0.6428" branches-valid="4" branches-covered="1" branch-rate="0.25" timestamp="1798600556480" complexity="0" version="0.1">
  <sources>
    <source>/tmp/ci/shop/web</source>
  </sources>
  <packages>
    <package name="main" line-rate="0.6428" branch-rate="0.25">
      <classes>
        <class name="cart.js" filename="src/cart.js" line-rate="0.6428" branch-rate="0.25">
          <methods>
            <method name="total" hits="1" signature="()V">
              <lines>
                <line number="3" hits="1"/>
              </lines>
            </method>
            <method name="(anonymous_1)" hits="0" signature="()V">
              <lines>
                <line number="16" hits="0"/>
              </lines>
            </method>
            <method name="(anonymous_2)" hits="0" signature="()V">
              <lines>
                <line number="23" hits="0"/>
              </lines>
            </method>
            <method name="(anonymous_3)" hits="1" signature="()V">
              <lines>
                <line number="25" hits="1"/>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="4" hits="1" branch="false"/>
            <line number="5" hits="1" branch="false"/>
            <line number="6" hits="2" branch="false"/>
            <line number="9" hits="1" branch="true" condition-coverage="50% (1/2)"/>
            <line number="10" hits="0" branch="false"/>
            <line number="11" hits="0" branch="false"/>
            <line number="13" hits="1" branch="false"/>
            <line number="16" hits="1" branch="false"/>
            <line number="17" hits="0" branch="true" condition-coverage="0% (0/2)"/>
            <line number="18" hits="0" branch="false"/>
            <line number="20" hits="0" branch="false"/>
            <line number="23" hits="1" branch="false"/>
            <line number="25" hits="1" branch="false"/>
            <line number="27" hits="1" branch="false"/>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>
