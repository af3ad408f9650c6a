<Actor type="Target" classname="target_teleporter">
  <Teleporter exit_speed="400"/>
</Actor>
