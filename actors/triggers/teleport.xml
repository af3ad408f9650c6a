<Actor extends="triggers/trigger" classname="trigger_teleport">
  <Teleporter exit_speed="400"/>
</Actor>
