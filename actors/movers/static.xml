<Actor extends="movers/brush" classname="func_static">
  <Mover/>
  <Obstacle/>
</Actor>
