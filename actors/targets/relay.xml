<Actor type="Target" classname="target_relay">
  <Relay/>
</Actor>
