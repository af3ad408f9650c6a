<!-- Walkers climb its sides, and shots pass through it. -->
<Actor extends="movers/brush" classname="func_ladder">
  <PhysicsComponent Ladder="true"/>
  <Ladder/>
</Actor>
