<Actor extends="movers/brush" classname="func_pendulum">
  <Mover damage="1000"/>
  <Pendulum swing="30"/>
</Actor>
