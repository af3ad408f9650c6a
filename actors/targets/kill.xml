<Actor type="Target" classname="target_kill">
  <Kill/>
</Actor>
