<Actor type="Target" classname="target_print">
  <Print/>
</Actor>
