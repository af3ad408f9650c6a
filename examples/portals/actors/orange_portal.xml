<Actor type="Portal">
  <Portal width="72" height="112"/>
  <PortalPicture color="#ff8020"/>
  <LightRenderComponent Color="#804010" Radius="110"/>
  <!-- Online, everyone may look through it, so everyone is sent what it faces. -->
  <ViewpointComponent Public="true"/>
</Actor>
