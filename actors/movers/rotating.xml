<Actor extends="movers/brush" classname="func_rotating">
  <Mover damage="2"/>
  <Rotating speed="100"/>
</Actor>
