<!-- The compiler adds one for each set of lights that share a `targetname` or a `style`. -->
<Actor type="Target" classname="light_group">
  <LightGroup/>
</Actor>
