<?xml version="1.0"?>
<trace-query-result>
<node xpath='//trace-toc[1]/run[1]/data[1]/table[9]'><schema name="time-profile"><col><mnemonic>time</mnemonic><name>Sample Time</name><engineering-type>sample-time</engineering-type></col></schema>
<row><sample-time id="1" fmt="00:00.010.000">10000000</sample-time><thread id="2" fmt="Main Thread 0x1a (paint, pid: 7)"><tid id="3" fmt="0x1a">26</tid></thread><weight id="4" fmt="1.00 ms">1000000</weight><backtrace id="5"><frame id="6" name="blend&lt;float&gt;(Layer const&amp;)" addr="0x100003f10"><binary id="7" name="paint" path="/opt/paint"/><source line="42"><path id="8">/src/paint.cpp</path></source></frame><frame id="9" name="main" addr="0x100003e00"><binary ref="7"/></frame></backtrace></row>
<row><sample-time id="10" fmt="00:00.011.000">11000000</sample-time><thread ref="2"/><weight ref="4"/><backtrace ref="5"/></row>
<row><sample-time id="11" fmt="00:00.012.000">12000000</sample-time><thread id="12" fmt="loader 0x1b (paint, pid: 7)"><tid id="13" fmt="0x1b">27</tid></thread><weight id="14" fmt="500.00 µs">500000</weight><backtrace id="15"><frame id="16" name="décode" addr="0x100003a00"/><frame ref="9"/></backtrace></row>
<row><sample-time id="17" fmt="00:00.013.000">13000000</sample-time><thread ref="2"/><weight ref="4"/><sentinel/></row>
</node></trace-query-result>
