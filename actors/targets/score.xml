<Actor type="Target" classname="target_score">
  <Score/>
</Actor>
