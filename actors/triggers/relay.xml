<Actor type="Target" classname="trigger_relay">
  <Delay wait="0s"/>
  <Announcement/>
  <Removal/>
</Actor>
