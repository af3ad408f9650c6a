<Actor type="Target" classname="target_speaker">
  <Speaker/>
</Actor>
