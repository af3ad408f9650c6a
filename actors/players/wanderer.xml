<!-- The simplest thing that moves by itself. Spawn one from a script or the console. -->
<Actor extends="players/player">
  <Wanderer pace="0.6"/>
  <Hostile/>
</Actor>
