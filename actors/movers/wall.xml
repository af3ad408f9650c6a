<Actor extends="movers/brush" classname="func_wall">
  <Obstacle/>
  <Wall/>
</Actor>
