<!-- It turns about its origin brush. -->
<Actor extends="movers/door" classname="func_door_rotating">
  <Travel speed="120" turns="true"/>
  <Door distance="90"/>
</Actor>
