<Actor extends="movers/brush" classname="func_train">
  <Mover damage="2"/>
  <Travel speed="100"/>
  <Train/>
</Actor>
