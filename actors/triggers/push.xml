<Actor extends="triggers/trigger" classname="trigger_push">
  <Push speed="1000" sound="sound/world/jumppad.wav"/>
</Actor>
