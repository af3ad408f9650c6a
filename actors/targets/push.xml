<Actor type="Target" classname="target_push">
  <Push speed="1000" sound="sound/world/jumppad.wav"/>
</Actor>
